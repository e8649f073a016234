"""Every setting comes from the environment; docs/server/configuration.md lists them."""

from .api import *
from .core import *
from .database import *
from .environment import DATA_DIR as DATA_DIR
from .environment import STATELESS as STATELESS
from .jobs import *
from .limits import *
from .security import *
