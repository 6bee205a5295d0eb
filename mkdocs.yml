site_name: civtools
site_description: An editor and forensics toolkit for saved games of Sid Meier's Civilization (1991)
strict: true
# Links end in .html, so that the site also works from a folder on disk.
use_directory_urls: false
hooks: [docs/hooks.py]
exclude_docs: "*.py*"

theme:
  name: readthedocs
  # It would be fetched from another site.
  highlightjs: false
  # Otherwise the search box scrolls out of view.
  sticky_navigation: false
extra_css: [site.css]

plugins: [search]

markdown_extensions:
  - toc:
      permalink: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - guides/getting-started.md
  - Edit a game:
      - guides/editor.md
      - guides/editing.md
      - guides/saves.md
      - guides/scenarios.md
      - guides/modding.md
      - guides/windows.md
  - Understand a game:
      - guides/inspect.md
      - guides/city.md
      - guides/next-turn.md
      - guides/conquest.md
      - guides/civil-war.md
      - guides/experiments.md
      - guides/history.md
      - guides/maps.md
  - Check a save:
      - guides/repair.md
      - guides/audit.md
  - For programmers:
      - guides/python.md
      - guides/export.md
      - guides/remakes.md
      - guides/desync.md
      - guides/live-sync.md
  - Reference:
      - reference/glossary.md
      - reference/commands.md
      - reference/conventions.md
      - reference/json.md
      - reference/paths.md
      - reference/edits.md
      - reference/storage.md
      - reference/checks.md
      - reference/audit-rules.md
      - reference/civil-war-rules.md
      - reference/game-rules.md
      - reference/sync.md
      - reference/states.md
      - reference/library.md
      - reference/file-formats.md
      - reference/limits.md
      - reference/performance.md
      - changelog.md
  - Contributing:
      - contributing/architecture.md
      - contributing/development.md
