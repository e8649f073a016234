"""What every part of the service needs. Nothing here knows of clubs."""
