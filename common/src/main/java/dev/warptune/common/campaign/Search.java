package dev.warptune.common.campaign;

/** @param strategy a name that the coordinator has yet to check */
public record Search(String strategy, Budget budget, long seed) {
    public static final Search DEFAULT = new Search("auto", new Budget.Unlimited(), 0);
}
