# Publishes the site on GitHub Pages, and attaches it to each release as a zip.
# In the repository's settings, set Pages > Source to "GitHub Actions".
name: Site

on:
  push:
    branches: [main]
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/lemmascope
          key: site-${{ hashFiles('Cargo.lock') }}
      - run: scripts/demo --build
      # The run's own page offers this as a zip.
      - uses: actions/upload-artifact@v4
        with:
          name: lemmascope-site
          path: dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  publish:
    if: github.event_name != 'release'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: lemmascope-site
          path: lemmascope-site
      - run: zip -r lemmascope-site.zip lemmascope-site
      - run: gh release upload "$TAG" lemmascope-site.zip --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
