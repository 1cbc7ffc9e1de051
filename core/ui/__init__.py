"""The dashboard's shell, state and shared widgets. Only this package and pages/ use Streamlit."""

import os

# Arrow reads this as it loads. Its own allocator keeps what finished threads have freed.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
