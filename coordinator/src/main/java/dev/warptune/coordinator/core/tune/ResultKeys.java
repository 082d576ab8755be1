package dev.warptune.coordinator.core.tune;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Deferred;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.StepLaunch;
import dev.warptune.common.workload.Struct;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the keys under which results are stored. A key is the SHA-256 of a JSON text that is spelled out here, field by
 * field, so that a record can gain or rename a field without orphaning what users have stored.
 *
 * <p>A new field that can change a result must be added here, and left out at its default. Any other change to this text
 * needs a new {@link #VERSION}.
 */
public final class ResultKeys {
    /** The first value in every key. Changing it makes all stored results unusable. */
    static final int VERSION = Timing.METHOD;

    /** Raising this has every finalist checked again, and keeps all stored times. */
    private static final int CHECKS_VERSION = 1;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ResultKeys() {}

    /** The part of the key that all variants of a target share. */
    public static Hash target(DeviceKind kind, Config size, Workload workload) {
        return hash(
                NODES.arrayNode().add(VERSION).add(kind(kind)).add(config(size)).add(workload(workload)));
    }

    public static Hash variant(Hash target, Variant variant) {
        return hash(NODES.arrayNode().add(target.hex()).add(variant(variant)));
    }

    /** Samples are paired by round, so only a final round with the same finalists can reuse them. */
    public static Hash finalRound(List<Hash> entrants, boolean peak) {
        return hash(NODES.arrayNode().add(peak ? "final with peak" : "final").add(hashes(entrants)));
    }

    public static Hash finalist(Hash finalRound, Hash entrant) {
        return hash(NODES.arrayNode().add(finalRound.hex()).add(entrant.hex()));
    }

    /**
     * @param required the variant's keys at the sizes of {@code verify.also_at}
     * @param awkward its keys at the awkward sizes
     */
    static Hash checks(Hash variant, boolean sanitized, List<Hash> required, List<Hash> awkward) {
        return hash(NODES.arrayNode()
                .add("checks")
                .add(CHECKS_VERSION)
                .add(variant.hex())
                .add(sanitized)
                .add(hashes(required))
                .add(hashes(awkward)));
    }

    private static JsonNode hashes(List<Hash> hashes) {
        return list(hashes, hash -> NODES.textNode(hash.hex()));
    }

    private static Hash hash(JsonNode text) {
        return Hash.of(Json.write(text));
    }

    private static JsonNode kind(DeviceKind kind) {
        return NODES.objectNode()
                .put("backend", word(kind.backend()))
                .put("device", kind.device())
                .put("arch", kind.arch())
                .put("driver", kind.driver())
                .put("compiler", kind.compiler())
                .set("recorded_parameters", list(kind.recordedParameters(), NODES::textNode));
    }

    private static JsonNode workload(Workload workload) {
        ObjectNode node = NODES.objectNode().put("language", word(workload.language()));
        node.set("kernel", kernel(workload.kernel()));
        node.set("arguments", list(workload.arguments(), ResultKeys::argument));
        node.set("constants", list(workload.constants(), ResultKeys::argument));
        node.set("reference", nullable(workload.reference(), ResultKeys::reference));
        ObjectNode timing = node.putObject("timing")
                .put("cache", word(workload.timing().cache()))
                .put("energy", workload.timing().energy());
        if (workload.timing().samples() != null) {
            timing.put("samples", workload.timing().samples());
        }
        if (!workload.structs().isEmpty()) {
            node.set("structs", list(workload.structs(), ResultKeys::struct));
        }
        return workload.generated() == null
                ? node
                : node.put("python", workload.generated().source().hex());
    }

    private static JsonNode kernel(Kernel kernel) {
        ObjectNode node = NODES.objectNode().put("source", kernel.source());
        ObjectNode files = node.putObject("files");
        kernel.files().forEach((name, content) -> files.put(name, content.hex()));
        node.set("include_folders", list(kernel.includeFolders(), NODES::textNode));
        node.put("function", kernel.function());
        node.set("options", list(kernel.options(), NODES::textNode));
        if (kernel.nvcc()) {
            node.put("nvcc", true);
        }
        if (!kernel.steps().isEmpty()) {
            node.set(
                    "steps",
                    list(
                            kernel.steps(),
                            step -> NODES.objectNode()
                                    .put("function", step.function())
                                    .set("arguments", list(step.arguments(), NODES::textNode))));
        }
        if (kernel.host()) {
            node.put("host", true);
        }
        return kernel.archSpecific() ? node.put("arch_specific", true) : node;
    }

    private static JsonNode reference(Workload.Reference reference) {
        ObjectNode node = NODES.objectNode().set("kernel", kernel(reference.kernel()));
        return node.set("variant", variant(reference.variant()));
    }

    private static JsonNode argument(Argument argument) {
        // The kind comes first in the text, and is replaced where it is not a scalar.
        ObjectNode node = NODES.objectNode()
                .put("kind", "scalar")
                .put("name", argument.name())
                .put("type", word(argument.type()));
        if (argument instanceof Argument.Array array) {
            node.put("kind", "array").put("length", array.length());
            node.set("fill", fill(array.fill()));
            node.set("output", nullable(array.output(), ResultKeys::output));
        } else if (argument instanceof Argument.Scratch scratch) {
            node.put("kind", "scratch").set("fill", fill(scratch.fill()));
            node.set("answer", nullable(scratch.answer(), ResultKeys::argument));
        } else if (argument instanceof Argument.Alternatives alternatives) {
            node.put("kind", "alternatives").set("arrays", list(alternatives.arrays(), ResultKeys::argument));
        } else if (argument instanceof Argument.View view) {
            node.put("kind", "view").put("of", view.of());
        } else if (argument instanceof Argument.TensorMap map) {
            node.put("kind", "tensor_map")
                    .put("of", map.of())
                    .put("rank", map.rank())
                    .put("nan_outside", map.nanOutside())
                    .put("by_pointer", map.byPointer());
        } else if (argument instanceof Argument.Texture texture) {
            node.put("kind", "texture")
                    .put("of", texture.of())
                    .put("lanes", texture.lanes())
                    .put("edge", word(texture.edge()))
                    .put("interpolates", texture.interpolates())
                    .put("normalized", texture.normalized())
                    .put("reads_floats", texture.readsFloats())
                    .set("shape", list(texture.shape(), NODES::numberNode));
        }
        return node;
    }

    private static JsonNode fill(Fill fill) {
        ObjectNode node = NODES.objectNode();
        if (fill instanceof Fill.Random random) {
            node.put("kind", "random").put("seed", random.seed());
            node.set("min", DecimalNode.valueOf(random.min()));
            node.set("max", DecimalNode.valueOf(random.max()));
            return node.put("sorted", random.sorted()).put("unique", random.unique());
        } else if (fill instanceof Fill.Normal normal) {
            return node.put("kind", "normal")
                    .put("seed", normal.seed())
                    .put("mean", normal.mean())
                    .put("std", normal.deviation());
        } else if (fill instanceof Fill.File file) {
            return node.put("kind", "file").put("npy", file.npy().hex());
        }
        return node.put("kind", fill instanceof Fill.Zeros ? "zeros" : "index");
    }

    private static JsonNode output(Argument.Output output) {
        return NODES.objectNode()
                .put("rtol", output.rtol())
                .put("atol", output.atol())
                .put("atol_guessed", output.atolGuessed())
                .set("expected", nullable(output.expected(), file -> NODES.textNode(file.hex())));
    }

    private static JsonNode struct(Struct struct) {
        ObjectNode node = NODES.objectNode()
                .put("name", struct.name())
                .put("type", struct.type())
                .put("first", struct.first());
        node.set("offsets", list(struct.offsets(), NODES::numberNode));
        return node.put("bytes", struct.bytes()).put("alignment", struct.alignment());
    }

    private static JsonNode variant(Variant variant) {
        ObjectNode node = NODES.objectNode().set("config", config(variant.config()));
        node.set("launch", launch(variant.launch()));
        node.set("scalars", list(variant.scalars(), DecimalNode::valueOf));
        return variant.steps().isEmpty() ? node : node.set("steps", list(variant.steps(), ResultKeys::step));
    }

    private static JsonNode step(StepLaunch step) {
        ObjectNode node = NODES.objectNode().put("step", step.step()).set("launch", launch(step.launch()));
        return node.set("scalars", list(step.scalars(), DecimalNode::valueOf));
    }

    private static JsonNode launch(Launch launch) {
        ObjectNode node = NODES.objectNode().set("grid", extent(launch.grid()));
        node.set("block", extent(launch.block()));
        node.put("shared_bytes", launch.sharedBytes());
        if (launch.cluster() != null) {
            node.set("cluster", extent(launch.cluster()));
        }
        if (launch.cooperative()) {
            node.put("cooperative", true);
        }
        if (launch.carveout() != null) {
            node.put("carveout", launch.carveout());
        }
        if (launch.deferred() != null) {
            node.set("deferred", deferred(launch.deferred()));
        }
        return node;
    }

    private static JsonNode extent(Launch.Extent extent) {
        return NODES.objectNode().put("x", extent.x()).put("y", extent.y()).put("z", extent.z());
    }

    private static JsonNode deferred(Deferred deferred) {
        ObjectNode node = NODES.objectNode().set("names", config(deferred.names()));
        node.set("grid", list(deferred.grid(), NODES::textNode));
        deferred.arguments().forEach(node.putObject("arguments")::put);
        return node;
    }

    private static JsonNode config(Config config) {
        ObjectNode node = NODES.objectNode();
        config.values().forEach((name, value) -> {
            if (value instanceof Value.Int number) {
                node.put(name, number.value());
            } else if (value instanceof Value.Real number) {
                node.put(name, number.value());
            } else if (value instanceof Value.Bool flag) {
                node.put(name, flag.value());
            } else {
                node.put(name, value.toString());
            }
        });
        return node;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static <T> ArrayNode list(List<T> items, Function<T, JsonNode> encode) {
        return NODES.arrayNode().addAll(items.stream().map(encode).toList());
    }

    private static <T> JsonNode nullable(@Nullable T item, Function<T, JsonNode> encode) {
        return item == null ? NODES.nullNode() : encode.apply(item);
    }
}
