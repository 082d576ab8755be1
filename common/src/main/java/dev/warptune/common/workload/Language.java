package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum Language {
    @JsonProperty("cuda")
    CUDA,
    @JsonProperty("c")
    C
}
