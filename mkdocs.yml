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
  - Edit a game:
      - guides/editor.md
      - guides/editing.md
      - guides/saves.md
      - guides/scenarios.md
      - guides/modding.md
      - guides/windows.md
  - Understand a game:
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
      - guides/remakes.md
      - guides/export.md
      - guides/desync.md
  - Reference:
      - reference/commands.md
      - reference/conventions.md
      - reference/paths.md
      - reference/checks.md
      - reference/sync.md
      - reference/states.md
      - reference/library.md
      - reference/file-formats.md
      - reference/limits.md
      - reference/performance.md
      - changelog.md
  - Contributing:
      - contributing/development.md
