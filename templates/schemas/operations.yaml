# Sections for running services. One that you add here works at once.
version: "1.0"

hot_layer:
  sections:
    - name: Project Context
      description: The services, where they run and who depends on them.
      max_items: 1
      format: "prose"

    - name: Active Goals
      description: Work in progress.
      max_items: 5
      format: "- goal | started: YYYY-MM-DD"

    - name: Runbooks
      description: Exact steps that worked.
      max_items: 20
      format: "- [service] symptom → steps"

    - name: Incidents
      description: What broke and why.
      max_items: 10
      format: "- YYYY-MM-DD | impact | cause: Z"

    - name: Decisions
      description: Choices, with the reason and the options rejected.
      max_items: 10
      format: "- YYYY-MM-DD | chose X over Y | reason: Z"

    - name: Gotchas
      description: Traps, each with the rule that avoids it.
      max_items: 20
      format: "- [service] problem → rule"

    - name: Completed
      description: Finished work and how it turned out.
      max_items: 10
      format: "- YYYY-MM-DD | task | outcome"

memloop:
  format: 1
