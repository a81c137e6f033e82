MIB = 1024 * 1024

LIST_BYTES = 8 * MIB
LOG_BYTES = 256 * MIB
LOG_LINE_BYTES = 4 * MIB
PAYLOAD_BYTES = 16 * MIB
CONFIG_BYTES = 1 * MIB
REPORT_BYTES = 128 * MIB
GLOB_CHARACTERS = 2000

# How far ahead of this machine's clock another machine's may honestly be.
CLOCK_SKEW_MS = 5 * 60 * 1000
