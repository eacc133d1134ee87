site_name: evo-gomoku
use_directory_urls: false  # so that the site also opens from the disk
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # it would be loaded from elsewhere
extra_css: [site.css]

markdown_extensions:
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_source: false
            show_bases: false
            show_labels: false
            separate_signature: true
            show_signature_annotations: true
            merge_init_into_class: true
            members_order: source
            docstring_section_style: list
            heading_level: 3
            members: false  # a class lists its public ones
            show_attribute_values: false

nav:
  - Overview: index.md
  - Tutorial: tutorial.md
  - Training:
      - guides/training.md
      - guides/learners.md
      - guides/runs.md
      - guides/inspecting.md
      - guides/mirrors.md
      - guides/cluster.md
  - Measuring:
      - guides/matches.md
      - guides/tournaments.md
      - guides/sweeps.md
      - guides/engines.md
      - guides/testbed.md
  - Playing and studying:
      - guides/playing.md
      - guides/sharing.md
      - guides/records.md
      - guides/review.md
      - guides/solver.md
  - Programming:
      - guides/python.md
      - guides/models.md
  - Explanations:
      - explanations/evolution.md
      - explanations/learning.md
      - explanations/ratings.md
      - explanations/opponents.md
      - explanations/chances.md
      - explanations/strength.md
      - explanations/speed.md
  - Reference:
      - reference/settings.md
      - reference/players.md
      - reference/python.md
      - reference/json.md
      - reference/routes.md
      - reference/protocol.md
      - reference/records.md
      - reference/testbed.md
      - reference/run-folder.md
      - reference/files.md
      - reference/glossary.md
  - architecture.md
