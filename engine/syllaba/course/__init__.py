"""The course as data: models, ids, references and validation. Nothing here touches the disk."""
