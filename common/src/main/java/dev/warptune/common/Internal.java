package dev.warptune.common;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Public only so that warptune's other packages can use it. Any release may change it. Outside programs have the
 * command line and the HTTP API.
 */
@Documented
@Target({ElementType.PACKAGE, ElementType.TYPE})
public @interface Internal {}
