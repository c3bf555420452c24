// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the exact clock from leaping while the host reads a file or writes the disk.
 *
 * When the guest idles, QEMU moves that clock straight to the next timer, even if the guest is idle only because the
 * host has yet to answer. So the guest does not idle then: it waits for each answer on the spot.
 */
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/virtio.h>
#include <linux/virtio_ids.h>
#include <linux/virtio_ring.h>

static int note_queue(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct virtqueue *queue = (struct virtqueue *)regs_get_kernel_argument(regs, 0);
	u32 device = queue->vdev->id.device;

	*(struct virtqueue **)call->data = queue;
	/* Nonzero skips the wait. The serial port lends the host buffers for input that never comes. */
	return device != VIRTIO_ID_9P && device != VIRTIO_ID_BLOCK;
}

static int await_answers(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct vring *ring = virtqueue_get_vring(*(struct virtqueue **)call->data);

	/* PAUSE counts as one instruction but is slow to emulate: the clock gains about 2% of the wait. */
	while (READ_ONCE(ring->used->idx) != READ_ONCE(ring->avail->idx))
		asm volatile(".rept 32; pause; .endr");
	return 0;
}

static struct kretprobe after_each_request = {
	.kp.symbol_name = "vp_notify",
	.entry_handler = note_queue,
	.handler = await_answers,
	.data_size = sizeof(struct virtqueue *),
};

static int __init start(void)
{
	return register_kretprobe(&after_each_request);
}
module_init(start);

MODULE_DESCRIPTION("Wait for the host without idling");
MODULE_LICENSE("GPL");
