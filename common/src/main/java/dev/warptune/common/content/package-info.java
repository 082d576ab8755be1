/** Files and keys named by the hash of their content. May import {@code json} and {@code problem}. */
package dev.warptune.common.content;
