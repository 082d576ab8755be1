package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warptune.common.Internal;

/** Whether finalists run under compute-sanitizer. */
@Internal
public enum Sanitize {
    /** Use the tool if it is installed and works. */
    @JsonProperty("auto")
    AUTO,
    /** The campaign fails where the tool cannot make its checks. */
    @JsonProperty("required")
    REQUIRED,
    @JsonProperty("off")
    OFF
}
