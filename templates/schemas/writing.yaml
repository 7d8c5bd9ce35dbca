# Sections for a book, a manual or other long text. One that you add here works at once.
version: "1.0"

hot_layer:
  sections:
    - name: Project Context
      description: The piece, its readers and its voice.
      max_items: 1
      format: "prose"

    - name: Active Goals
      description: Work in progress.
      max_items: 5
      format: "- goal | started: YYYY-MM-DD"

    - name: Style
      description: Rules of spelling, tone and terms.
      max_items: 25
      format: "- rule | example"

    - name: Facts
      description: Names, dates and claims that must stay consistent.
      max_items: 40
      format: "- [subject] fact | source"

    - name: Decisions
      description: Choices, with the reason and the options rejected.
      max_items: 10
      format: "- YYYY-MM-DD | chose X over Y | reason: Z"

    - name: Completed
      description: Finished work and how it turned out.
      max_items: 10
      format: "- YYYY-MM-DD | task | outcome"

memloop:
  format: 1
