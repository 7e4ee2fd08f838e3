- type: function
  function:
    name: bash
    description: Run a command in the lasting shell. The same as <execute_bash>.
    parameters:
      type: object
      properties:
        command: {type: string}
        timeout: {type: number, description: "Seconds, if it should be stopped early."}
      required: [command]
- type: function
  function:
    name: ipython
    description: Run a cell in the lasting IPython kernel. The same as <execute_ipython>.
    parameters:
      type: object
      properties:
        code: {type: string}
        timeout: {type: number, description: "Seconds, if it should be stopped early."}
      required: [code]
- type: function
  function:
    name: finish
    description: End the episode, and have run.sh graded.
    parameters: {type: object, properties: {}}
