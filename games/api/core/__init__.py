"""The machinery that every API view is built on."""
