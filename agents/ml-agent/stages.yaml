# Each stage's prompt, and the functions that it offers with the types of their arguments.
retrieve:
  prompt: |
    Someone wants to do this with an open-source machine-learning repository:

    {{ instruction }}

    Call search_repositories with the few keywords that would best find that repository.
  functions:
    search_repositories:
      description: Find repositories by the names of methods, models, data sets and fields.
      arguments: {keywords: list}

rank:
  prompt: |
    Someone wants to do this:

    {{ instruction }}

    These repositories were found:

    {% for name, description in documents.items() %}
    - {{ name }}: {{ description }}
    {% endfor %}

    Call rank_repositories with their names, the likeliest first.
  functions:
    rank_repositories:
      description: Set the order in which the repositories are tried.
      arguments: {names: list}

plan:
  prompt: |
    Someone wants to do this:

    {{ instruction }}

    This is the repository {{ name }}.

    {% for title, text in documents.items() %}
    <document title="{{ title }}">
    {{ text }}
    </document>
    {% endfor %}

    If it can do that, call rank_readmes with the paths of its most useful READMEs, the best first.
    If it can't, call reject_repository.
  functions:
    rank_readmes:
      description: Accept this repository, and set the order in which its READMEs are read.
      arguments: {paths: list}
    reject_repository:
      description: Go on to the next repository.
      arguments: {}

generate:
  prompt: |
    Someone wants to do this with the repository {{ name }}:

    {{ instruction }}

    {% for title, text in documents.items() %}
    <document title="{{ title }}">
    {{ text }}
    </document>
    {% endfor %}

    Call write_answer with the bash commands or the Python program that do it. Use the repository's
    own code, and every value in the request. Its dependencies are installed.
    {% if may_open %}
    To see another of its files first, call open_file.
    {% endif %}
    If this README is of no use, call give_up.
  functions:
    write_answer:
      description: Give the final answer.
      arguments: {code: text}
    open_file:
      description: Read a file of the repository.
      arguments: {path: text}
    give_up:
      description: Go on to the next README.
      arguments: {}
