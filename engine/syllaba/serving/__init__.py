"""Offering the operations to agents as tools, within limits. Transports only ask and relay."""
