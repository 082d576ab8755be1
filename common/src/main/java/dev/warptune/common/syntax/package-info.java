/** What can be read off C and CUDA source without a compiler. Imports nothing of ours. */
package dev.warptune.common.syntax;
