truestack_layer(support)
