/**
 * A kernel's files as text: fetching them, giving parameters to them as macros, and what can be told from them without
 * a compiler. May import {@code runner}.
 */
package dev.warptune.worker.source;
