description: Codex, headless, with no web search. The model's name decides whether it uses code mode.
needs_model: true
environment: {npm: "@openai/codex@0.177.3"}
dialect: responses
# In code mode, one tool call is a script that runs many commands.
steps: hooks
options:
  # Empty means its own choice for the model.
  effort: ""
choices:
  effort: ["", none, minimal, low, medium, high, xhigh, max, ultra]
command: |
  export CODEX_HOME=$AGENT_FOLDER/home
  mkdir $CODEX_HOME
  hook="curl -sf --oauth2-bearer $OPENAI_API_KEY --data-binary @- $OPENAI_BASE_URL/episode/hook || exit 2"
  cat >$CODEX_HOME/config.toml <<END
  model_provider = "gateway"
  approval_policy = "never"
  sandbox_mode = "danger-full-access"
  web_search = "disabled"
  check_for_update_on_startup = false
  cli_auth_credentials_store = "ephemeral"
  analytics.enabled = false
  feedback.enabled = false
  otel = {exporter = "none", trace_exporter = "none", metrics_exporter = "none"}
  hooks.PreToolUse = [{hooks = [{type = "command", command = "$hook"}]}]
  hooks.PostToolUse = [{hooks = [{type = "command", command = "$hook"}]}]

  [features]
  api_key_model_discovery = false
  apps = false
  daemon_auto_start = false
  daemon_updates = false
  in_app_updates = false
  plugins = false
  remote_plugin = false
  tool_suggest = false
  unbounded_connection_retries = false

  # The gateway tries a call again, and holds its reply until it is whole.
  [model_providers.gateway]
  name = "gateway"
  base_url = "$OPENAI_BASE_URL"
  env_key = "OPENAI_API_KEY"
  wire_api = "responses"
  stream_idle_timeout_ms = 100000000
  END
  unset PROMPT
  exec codex exec --strict-config --skip-git-repo-check --ephemeral --dangerously-bypass-hook-trust \
    --model "$MODEL" ${OPTION_EFFORT:+--config model_reasoning_effort="$OPTION_EFFORT"} - <$PROMPT_FILE
