/** The values that parameters and sizes take. Imports nothing of ours. */
package dev.warptune.common.config;
