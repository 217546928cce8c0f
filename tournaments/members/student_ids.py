import re


def comparable_id(student_id: str) -> str:
    """A key for comparing ids, even if a spreadsheet dropped zeros or grouped digits."""
    student_id = student_id.removeprefix("#")  # stored ids may have one
    digits = re.sub(r"[,.'’ ](?=\d{3})", "", student_id)
    return str(int(digits[:100])) if digits.isdecimal() else student_id.casefold()
