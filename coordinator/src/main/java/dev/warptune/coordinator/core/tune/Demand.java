package dev.warptune.coordinator.core.tune;

/**
 * What a kind of device asks of a target.
 *
 * @param workers how many devices the kind has
 * @param lanes how many jobs they can hold at once, in all
 * @param campaigns how many campaigns share them
 * @param sizes how many sizes the target's campaign searches at once
 */
public record Demand(int workers, int lanes, int campaigns, int sizes) {
    public Demand(int workers, int lanes, int campaigns) {
        this(workers, lanes, campaigns, 1);
    }

    public Demand amongSizes(int count) {
        return new Demand(workers, lanes, campaigns, count);
    }

    /** A campaign's even share of the devices, rounded up. */
    int workersForEach() {
        return (workers + campaigns - 1) / campaigns;
    }

    int lanesOfAWorker() {
        return Math.max(1, lanes / workers);
    }

    /** One size's share of a worker's lanes, rounded up. It is at least two, so that one job compiles while another ends. */
    int lanesForASize() {
        return Math.max(2, (lanesOfAWorker() + sizes - 1) / sizes);
    }

    /** Enough jobs to fill all lanes and the queues. */
    int jobsForAll() {
        return 2 * lanes + 2;
    }

    int jobsForEach() {
        return Math.max(2, jobsForAll() / campaigns);
    }
}
