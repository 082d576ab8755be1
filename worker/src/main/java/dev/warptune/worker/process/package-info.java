/** Child JVMs that can be replaced and never outlive their parent. Imports no other package of ours. */
package dev.warptune.worker.process;
