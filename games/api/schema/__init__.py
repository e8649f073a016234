"""The OpenAPI schema, made from each view's `@endpoint` and the Structs that it reads and writes."""
