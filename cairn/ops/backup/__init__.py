"""A backup is a zip that reads the same whichever database made it.

manifest.json          the format, the migrations applied, and each table's columns and last id
secrets.json           without which sealed tokens, signed links and push subscriptions are lost
tables/<table>.jsonl   one row to a line
uploads/<folder>.tar   files that no worker had read yet
"""

FORMAT = 1
MANIFEST, SECRETS_FILE = "manifest.json", "secrets.json"
