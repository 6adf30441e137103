// Registrations that pack their weights offline. They are asked before tuned_portable.inc.
