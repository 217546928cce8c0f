"""How big a bot may be."""

MB = 1024 * 1024

MAX_UPLOAD_BYTES = 8 * MB
MAX_UNPACKED_BYTES = 32 * MB
MAX_FILES = 200
MAX_PATH_BYTES = 255
MAX_MANIFEST_BYTES = 4096
MAX_PARAMS_BYTES = 2000  # as JSON; the kit needs the whole `start` message in one read of 4,096
MAX_WHOLE_NUMBER = 2**53 - 1  # of a parameter: JavaScript rounds any beyond it
MAX_PROJECT_FILE_BYTES = 32_768  # of a package.json or the like, to be read

# What is left out of a bot (.git, caches) counts against these alone.
MAX_ARCHIVE_MEMBERS = 10_000
MAX_TAR_BYTES = 2 * MAX_UNPACKED_BYTES
