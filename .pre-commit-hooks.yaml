- id: recipelint
  name: recipelint
  description: Lint the Spack and conda recipes that the changed files belong to.
  language: python
  entry: recipelint check --changed
  files: \.(py|sh|bash|ya?ml|jinja|patch|diff)$
  # One process, so that a recipe is linted once however many of its files changed.
  require_serial: true
