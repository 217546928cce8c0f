"""How big a bot may be."""

MB = 1024 * 1024

UPLOAD_MB = 8  # unless the operator raises it
MOST_UPLOAD_MB = 100  # that an operator can allow, and so what local commands allow
UNPACKED_TIMES = 4  # how much larger than that limit a bot may be when it is unpacked
MAX_FILES = 200
MAX_PATH_BYTES = 255
MAX_MANIFEST_BYTES = 4096
MAX_PARAMS_BYTES = 2000  # as JSON; the kit needs the whole `start` message in one read of 4,096
MAX_WHOLE_NUMBER = 2**53 - 1  # of a parameter: JavaScript rounds any beyond it
MAX_PROJECT_FILE_BYTES = 32_768  # of a package.json or the like, to be read

# What is left out of a bot (.git, caches) counts against these alone.
MAX_ARCHIVE_MEMBERS = 10_000
TAR_TIMES = 2 * UNPACKED_TIMES
