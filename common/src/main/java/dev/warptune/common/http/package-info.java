/** The client side of the coordinator's HTTP API. May import {@code content}, {@code json} and {@code problem}. */
package dev.warptune.common.http;
