# Publishes Hatspace on GitHub Pages at each push.
#
# 1. Put a copy of Hatspace's source in a repository, with your lesson files in lessons/.
# 2. Save this file there as .github/workflows/pages.yml.
# 3. Under Settings > Pages, set the source to GitHub Actions.
#
# With no lessons of your own, delete the check and `--lessons lessons`.

name: Publish Hatspace

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install .
      - run: hatspace lessons check lessons
      - run: hatspace publish site --lessons lessons
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
