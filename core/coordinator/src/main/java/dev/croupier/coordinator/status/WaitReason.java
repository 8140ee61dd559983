package dev.croupier.coordinator.status;

/** Why a job that has not ended is not running. Its {@code Running} condition spells the name in CamelCase. */
public enum WaitReason {
    STARTING,
    QUEUED,
    QUOTA_EXCEEDED,
    UNSCHEDULABLE,
    IMAGE_PULL_FAILED,
    VOLUME_NOT_READY,
    POD_REJECTED,
    SUSPENDED
}
