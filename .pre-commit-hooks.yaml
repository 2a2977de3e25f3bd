- id: docgraft-check
  name: docgraft check
  description: Check that a living document's totals, citation lists and registers are true.
  entry: docgraft check
  language: python
  files: (^|/)organized/knowledge/[^/]+\.md$
