"""Values as plain data: what answers are reduced to, and what cases pass to them."""
