"""Where each field that leaves a project comes from.

Every root operation is walked as it would run, down every branch, with origins in the place of values.
"""

from .mixes import Mix, Origin, Role
from .operations import Delivery, deliveries

__all__ = ["Delivery", "Mix", "Origin", "Role", "deliveries"]
