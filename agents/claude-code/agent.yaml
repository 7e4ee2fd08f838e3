description: Claude Code, headless, with every tool but those that search or fetch the web.
needs_model: true
environment: {npm: "@anthropic-ai/claude-code@2.1.358"}
dialect: messages
steps: tool_calls
options:
  # With true, it has a short prompt and three tools, and reads no CLAUDE.md.
  bare: false
  # Empty means its own choice for the model.
  effort: ""
choices:
  effort: ["", low, medium, high, xhigh, max]
command: |
  export CLAUDE_CONFIG_DIR=$AGENT_FOLDER/home CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
  export CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1 DISABLE_AUTOUPDATER=1
  # The gateway tries a call again, and holds its reply until it is whole.
  export API_TIMEOUT_MS=100000000
  # As root, it runs commands without asking only if it is told that it is in a sandbox.
  export IS_SANDBOX=1
  unset PROMPT
  [ $OPTION_BARE = true ] && bare=--bare
  exec claude --print --model "$MODEL" $bare ${OPTION_EFFORT:+--effort "$OPTION_EFFORT"} \
    --no-session-persistence --strict-mcp-config --permission-mode bypassPermissions \
    --disallowedTools WebFetch,WebSearch <$PROMPT_FILE
