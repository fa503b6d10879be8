"""Past these sizes a call is rejected at once."""

SCREENS = 20_000
JSON_BYTES = 16 * 1024**2
JSON_DEPTH = 64
MEDIA_BYTES = 2 * 1024**3
RESULT_BYTES = 40_000
CALLS_A_MINUTE = 60
