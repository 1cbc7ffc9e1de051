"""What outlasts a run: analysis files, links, drafts and addresses."""
