# Started by hand, publishes the page on GitHub Pages. First choose "GitHub Actions" as the source in the repository's settings.
name: page

on: workflow_dispatch

permissions:
  contents: read

concurrency: page

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add wasm32-unknown-unknown
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: web/build && cp web/dist/starling.html web/dist/index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist
      - id: deployment
        uses: actions/deploy-pages@v4
