"""Every stated limit. docs/files.md gives them to users."""

MEGABYTE = 2**20

UPLOAD_BYTES = 1024 * MEGABYTE
UNPACKED_WORKBOOK_BYTES = 512 * MEGABYTE
WORKBOOK_CELLS = 20_000_000
LARGE_SHEET = (
    f"A sheet may span at most {WORKBOOK_CELLS:,} cells. "
    "Delete stray cells far from the table, or save the sheet as CSV."
)
SMALL_WORKBOOK_BYTES = 900 * MEGABYTE
"""The memory for opening a workbook. A large one gets more, in step with its size."""
READER_BYTES = 3072 * MEGABYTE
"""The memory for reading any other upload."""
LINE_CHARACTERS = 1_000_000
COLUMNS = 2_000
TERMS = 1_000
LEVELS = 200
DEGREE = 12
FORMULA_CHARACTERS = 100_000
HYPOTHESIS_CHARACTERS = 5_000
HYPOTHESES = 20
LARGEST_NUMBER = 1e100
"""Also the reciprocal of the smallest column: sums of squares must fit in float64."""

STORED_BYTES = 4096 * MEGABYTE
STORED_TABLES = 500
STORED_SECONDS = 4 * 3600
WORK_SECONDS = 600
"""For one piece of a visitor's work, such as reading a file or fitting it."""
STALL_SECONDS = 30
"""For the next bytes of a request."""

SCENE_ROWS = 1_000
SCENE_CELLS = 100_000
SCENE_EDITS = 200
MESSAGE_BYTES = 4 * MEGABYTE
LARGE_SCENE = (
    f"The scene takes more than {MESSAGE_BYTES // MEGABYTE} MB, the limit. "
    "Shorten its labels, or use fewer columns."
)
REQUEST_BYTES = 8 * MESSAGE_BYTES
"""A callback carries the scene, what Reset and a lesson go back to, and the undo history."""
LINK_CHARACTERS = 8_000

LESSON_CHARACTERS = 200_000
LESSON_STEPS = 40
LESSON_LINE = 200
LESSON_PARAGRAPH = 2_000
STEP_ACTIONS = 20
STEP_CELLS = 2_000
