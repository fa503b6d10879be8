"""The built-in agent: an ACP process whose model has Syllaba's tools, and no others."""
