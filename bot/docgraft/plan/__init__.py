"""From a brief and a document to verified edits. Nothing here touches a file."""
