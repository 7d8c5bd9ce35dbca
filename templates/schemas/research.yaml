# Sections for research and data work. One that you add here works at once.
version: "1.0"

hot_layer:
  sections:
    - name: Project Context
      description: The question, the data and the method.
      max_items: 1
      format: "prose"

    - name: Active Goals
      description: Work in progress.
      max_items: 5
      format: "- goal | started: YYYY-MM-DD"

    - name: Hypotheses
      description: What is being tested, and what would refute it.
      max_items: 10
      format: "- claim | refuted if: result"

    - name: Experiments
      description: Runs worth remembering, failed ones too.
      max_items: 15
      format: "- YYYY-MM-DD | set-up | result"

    - name: Decisions
      description: Choices, with the reason and the options rejected.
      max_items: 10
      format: "- YYYY-MM-DD | chose X over Y | reason: Z"

    - name: Gotchas
      description: Flaws in the data or the tools.
      max_items: 20
      format: "- [data set] problem → rule"

    - name: Completed
      description: Finished work and how it turned out.
      max_items: 10
      format: "- YYYY-MM-DD | task | outcome"

memloop:
  format: 1
