/** The data folder and the RocksDB store in it. May import {@code history}. */
package dev.warptune.coordinator.store;
