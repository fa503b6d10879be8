"""Each row is an async generator of results, given a scratch folder."""
