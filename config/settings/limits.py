"""How much one request may ask for, and how often."""

from .environment import env

KB = 1024
MB = 1024 * KB

MAX_RECORD_BYTES: int = env.int("ZONGYANG_MAX_RECORD_BYTES", default=8 * MB)
MAX_HANDS: int = env.int("ZONGYANG_MAX_HANDS", default=256)
MAX_MOVES: int = env.int("ZONGYANG_MAX_MOVES", default=500)
MAX_JSON_DEPTH: int = env.int("ZONGYANG_MAX_JSON_DEPTH", default=32)
MAX_METADATA_BYTES: int = env.int("ZONGYANG_MAX_METADATA_BYTES", default=16 * KB)
MAX_NAME_LENGTH: int = env.int("ZONGYANG_MAX_NAME_LENGTH", default=100)
MAX_TEXT_LENGTH: int = env.int("ZONGYANG_MAX_TEXT_LENGTH", default=2000)
MAX_RULE_VALUE: int = env.int("ZONGYANG_MAX_RULE_VALUE", default=10_000)
MAX_IMPORT_BYTES: int = env.int("ZONGYANG_MAX_IMPORT_BYTES", default=1024 * MB)
MAX_PAGE_SIZE: int = env.int("ZONGYANG_MAX_PAGE_SIZE", default=200)
PAGE_SIZE: int = min(env.int("ZONGYANG_PAGE_SIZE", default=50), MAX_PAGE_SIZE)

DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_RECORD_BYTES

# Requests a minute; 0 lifts a limit. The first two count by address, and a whole club may sit behind one.
RATE_LIMITS: dict[str, int] = {
    "open": env.int("ZONGYANG_RATE_OPEN", default=1200),
    "sign_in": env.int("ZONGYANG_RATE_SIGN_IN", default=120),
    "password": env.int("ZONGYANG_RATE_PASSWORD", default=10),
}

IDEMPOTENCY_DAYS: int = env.int("ZONGYANG_IDEMPOTENCY_DAYS", default=7)
INVITATION_DAYS: int = env.int("ZONGYANG_INVITATION_DAYS", default=7)
